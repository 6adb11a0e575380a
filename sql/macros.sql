-- Stored keys use MD5, which unlike hash() is the same in every DuckDB release.

-- A 64-bit name for a list of texts, any of which may be null.
create macro name_of(parts) as left(md5(to_json(parts)), 16);

-- A permanent random number in [0, 1).
create macro uniform(seed, purpose, name) as
    ('0x' || left(md5(concat_ws(':', seed, purpose, name)), 13))::bigint / 4503599627370496.0;

-- True for a random `wanted` or so of `total` names. It is quicker than `uniform`, and not for anything that is stored.
create macro is_among(name, wanted, total) as hash(name, 'among') % greatest(total, 1)::ubigint < wanted;

create macro weighted_covariance(x, y, w) as
    weighted_avg(x::double * y, w) - weighted_avg(x, w) * weighted_avg(y, w);

-- Null when either side does not vary.
create macro weighted_correlation(x, y, w) as
    case when min(x) < max(x) and min(y) < max(y) then
        round(weighted_covariance(x, y, w) / sqrt(weighted_covariance(x, x, w) * weighted_covariance(y, y, w)), 10)
    end;

-- A text of at most so many characters, which shows that it was cut.
create macro cut(text, characters) as
    case when length(text) > characters then left(text, characters - 1) || '…' else text end;

-- A blank or an impossible probability is the judge's error. Under BA, a slot stands for the other answer.
create macro recorded_verdict(verdict, order_shown, probability) as
    case
        when verdict is null or probability not between 0 and 1 then 'error'
        when order_shown = 'BA' and verdict = 'A' then 'B'
        when order_shown = 'BA' and verdict = 'B' then 'A'
        else verdict
    end;

-- A text without letter case, spacing or closing punctuation. Upper case comes first to join ı with i and ς with σ.
-- The pattern is slow for each match, so the common spaces go before it.
create macro plain(text) as
    regexp_replace(
        regexp_replace(
            replace(replace(lower(upper(nfc_normalize(text))), 'ß', 'ss'), ' ', ''),
            '[\s\pZ\p{Cc}\p{Cf}\x{307}]+', '', 'g'
        ),
        '\pP+$', ''
    );

-- What an item's copies share. A pair is the same either way round, and null stands for an item with no text.
-- With nothing else to cluster by, the output alone decides.
create macro copy_key_of(by_output, input, output, output_b, context, reference, messages) as
    case
        when by_output and output is not null then name_of(list_sort([plain(output), plain(output_b)]))
        when coalesce(input, output, context, messages) is not null then name_of(
            [plain(input), plain(context)]
            || list_sort([plain(output), plain(output_b)])
            || list_transform(
                list_concat(reference, json_extract_string(messages, '$[*].content')), lambda part: plain(part)
            )
        )
    end;
