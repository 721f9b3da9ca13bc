# Sums up the sorted skip log of package need: reason, package and test, by tabs.
BEGIN { FS = "\t" }
!tests[$1]++ { reasons[++kinds] = $1 }
!seen[$1, $2]++ { packages[$1] = packages[$1] " " $2 }
END {
	if (!NR) exit
	printf "\nSkipped %d tests (bin/skipped.tsv names each):\n", NR
	for (i = 1; i <= kinds; i++)
		printf "%5d  %s\n       in%s\n", tests[reasons[i]], reasons[i], packages[reasons[i]]
}
