# $data: a block for each method, with rows of copies, average FPS and 1% low. Repeated runs are averaged.
stats $data using 3 nooutput
low = STATS_min
stats $data using 2 nooutput
high = STATS_max
@fit_copies
@fit_y
set ylabel 'frames per second (higher is better)'
plot $data using 1:(low):xtic(1) with points pointsize 0 notitle, \
    for [m = 1:count] $data index m - 1 using 1:2 smooth unique with linespoints pointtype 7 linewidth 2 \
        linecolor rgb colors[m] title labels[m], \
    for [m = 1:count] $data index m - 1 using 1:3 smooth unique with linespoints pointtype 6 dashtype 2 \
        linecolor rgb colors[m] notitle, \
    keyentry with linespoints pointtype 7 linewidth 2 linecolor rgb '#777777' title 'average', \
    keyentry with linespoints pointtype 6 dashtype 2 linecolor rgb '#777777' title '1% low'
