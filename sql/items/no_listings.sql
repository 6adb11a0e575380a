select * from listings where false
