select distinct source, file from listings
