select exists (select 1 from verdicts where trial > 0) or count(*) > count(distinct hash(item, criterion)) as has_repeats
from cases
