# $data: a block for each method, with rows of x and the milliseconds that one frame in x reaches.
stats $data using 1 nooutput
frames = STATS_max
stats $data using 2 nooutput
low = STATS_min
high = STATS_max
@fit_y
set logscale x
set xrange [1:frames > 2 ? frames : 2]
set xtics ('0' 1, '50' 2, '80' 5, '90' 10, '95' 20, '99' 100, '99.9' 1e3, '99.99' 1e4, '99.999' 1e5, \
    '99.9999' 1e6)
if (narrow) { set xtics ('0' 1, '90' 10, '99' 100, '99.9' 1e3, '99.99' 1e4, '99.9999' 1e6) }
if (narrow && frames <= 1e4) { set xtics add ('50' 2) }
set grid xtics
set xlabel 'percentile of all measured frames'
set ylabel 'frame time, ms (lower is better)'
plot for [m = 1:count] $data index m - 1 with linespoints pointtype 7 pointsize (frames < 40 ? 0.7 : 0) \
    linewidth 2 linecolor rgb colors[m] title labels[m]
