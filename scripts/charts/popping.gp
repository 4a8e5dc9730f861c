# $data: a block for each method, with rows of the run's pixel error, the method's own, and its popping.
stats $data using 3 nooutput
high = STATS_max
stats $data using 2 nooutput
set yrange [0:high > 0 ? high * 1.08 : 1]
set xrange [0:STATS_max > 0 ? STATS_max * 1.04 : 1]
set xlabel 'pixel error'
set ylabel 'popping, as FLIP (lower is better)'
plot for [m = 1:count] $data index m - 1 using 2:3 with linespoints pointtype 7 linewidth 2 \
    linecolor rgb colors[m] title labels[m]
