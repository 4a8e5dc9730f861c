# $data: a block for each method, with rows of frame number and milliseconds. If in_seconds is set, seconds take
# the place of frame numbers.
stats $data using 1 nooutput
last = STATS_max
few = STATS_records <= 40 * count
stats $data using 2 nooutput
low = STATS_min
high = STATS_max
@fit_y
set xrange [0:last > 0 ? last : 1]
if (narrow && last >= 4) { set xtics 10**floor(log10(last / 2.0)) * ceil(last / 4.0 / 10**floor(log10(last / 2.0))) }
set xlabel (exists('in_seconds') ? 'seconds' : 'frame')
set ylabel 'frame time, ms (lower is better)'
plot for [m = 1:count] $data index m - 1 with linespoints pointtype 7 pointsize (few ? 0.7 : 0) \
    linewidth 1.3 linecolor rgb colors[m] title labels[m]
