# $data: a block for each method, with one row of its mean FLIP, its frame time and the ends of that one's interval.
stats $data using 2 nooutput
low = STATS_min
high = STATS_max
stats $data using 4 nooutput
high = STATS_max < 1.5 * high ? STATS_max : 1.5 * high
stats $data using 1 nooutput
widest = STATS_max > 0 ? STATS_max : 1

@fit_y
set xrange [0:widest * 1.2]
set xlabel (narrow ? 'mean FLIP' : 'image error: mean FLIP against full').' (lower is better)'
if (narrow) { set xtics rotate by 45 right }
set ylabel 'frame time, ms (lower is better)'
plot for [m = 1:count] $data index m - 1 using 1:2:3:4 with yerrorbars pointtype 7 pointsize 1.3 linewidth 2 \
        linecolor rgb colors[m] title labels[m]
