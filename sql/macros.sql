-- Stored keys use MD5, which unlike hash() is the same in every DuckDB release.

-- A 64-bit name for a list of texts, any of which may be null.
create macro name_of(parts) as left(md5(to_json(parts)), 16);

-- A permanent random number in [0, 1).
create macro uniform(seed, purpose, name) as
    ('0x' || left(md5(concat_ws(':', seed, purpose, name)), 13))::bigint / 4503599627370496.0;

create macro weighted_covariance(x, y, w) as
    weighted_avg(x::double * y, w) - weighted_avg(x, w) * weighted_avg(y, w);

-- Null when either side does not vary.
create macro weighted_correlation(x, y, w) as
    case when min(x) < max(x) and min(y) < max(y) then
        round(weighted_covariance(x, y, w) / sqrt(weighted_covariance(x, x, w) * weighted_covariance(y, y, w)), 10)
    end;

-- A blank or an impossible probability is the judge's error. Under BA, a slot stands for the other answer.
create macro recorded_verdict(verdict, order_shown, probability) as
    case
        when verdict is null or probability not between 0 and 1 then 'error'
        when order_shown = 'BA' and verdict = 'A' then 'B'
        when order_shown = 'BA' and verdict = 'B' then 'A'
        else verdict
    end;
