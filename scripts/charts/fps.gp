# $data: a row for each figure, with its name and then each method's frames per second.
stats $data index 0 using 2 nooutput
groups = STATS_records
high = STATS_max
do for [m = 2:count] {
    stats $data using (column(m + 1)) nooutput
    high = STATS_max > high ? STATS_max : high
}
set yrange [0:high * 1.1]
set xrange [-0.55:groups - 0.45]
set ylabel 'frames per second (higher is better)'
set xtics scale 0
set style fill solid noborder
width = 0.84 / count
set boxwidth width * 0.92
place(m) = column(0) + (m - (count + 1) / 2.0) * width
figure(v) = sprintf(v < 9.95 ? '%.1f' : '%.0f', v)
stacked(s) = narrow ? word(s, 1)."\n".word(s, 2)."\n".word(s, 3) : s
if (narrow) { set bmargin 4; set xtics font 'sans,10' }
plot $data using 0:(0):xtic(stacked(strcol(1))) with dots linecolor rgb '#777777' notitle, \
    for [m = 1:count] $data using (place(m)):(column(m + 1)) with boxes linecolor rgb colors[m] title labels[m], \
    for [m = 1:count] $data using (place(m)):(column(m + 1)):(count * groups > (narrow ? 12 : 42) ? '' : figure(column(m + 1))) \
        with labels offset 0,0.6 font small_font notitle
