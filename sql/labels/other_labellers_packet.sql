-- Two people whose packets overlap, if the one's answers are about to replace the other's under a single name.
with addressees as (
    select distinct packet, annotator from assignments
)

select compared_answers.annotator, this.annotator as written_for, held.annotator as other_written_for
from compared_answers
inner join addressees as this on compared_answers.packet = this.packet
inner join addressees as held on held_packet = held.packet
where purpose = 'label' and label <> held_label and lower(this.annotator) <> lower(held.annotator)
    and lower(this.annotator) <> lower(compared_answers.annotator)
order by position
limit 1
