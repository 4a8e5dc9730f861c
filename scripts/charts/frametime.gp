# $data: a block for each method, with rows of frame number and milliseconds.
stats $data using 1 nooutput
last = STATS_max
stats $data using 2 nooutput
low = STATS_min
high = STATS_max
@fit_y
set xrange [0:last > 0 ? last : 1]
set xlabel 'frame'
set ylabel 'frame time, ms (lower is better)'
plot for [m = 1:count] $data index m - 1 with linespoints pointtype 7 pointsize (last < 40 ? 0.7 : 0) \
    linewidth 1.3 linecolor rgb colors[m] title labels[m]
