select judge, criterion, judge_version from version_rows
