# $data: a block for each method, with rows of copies, then the average and 0.1% low FPS, raw and steady.
@fit_copies
set yrange [0:*]
set format y '%g%%'
set ylabel 'share of the average lost (lower is better)'
plot $data using 1:(0):xtic(1) with points pointsize 0 notitle, \
    for [m = 1:count] $data index m - 1 using 1:(100 * (1 - $3 / $2)) with linespoints pointtype 7 linewidth 2 \
        linecolor rgb colors[m] title labels[m], \
    for [m = 1:count] $data index m - 1 using 1:(100 * (1 - $5 / $4)) with linespoints pointtype 6 dashtype 2 \
        linecolor rgb colors[m] notitle, \
    keyentry with linespoints pointtype 7 linewidth 2 linecolor rgb '#777777' title 'raw', \
    keyentry with linespoints pointtype 6 dashtype 2 linecolor rgb '#777777' title 'steady (3+ laps)'
