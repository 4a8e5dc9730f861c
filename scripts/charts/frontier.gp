# $data: a block for each method, with rows of the run's pixel error, mean FLIP, frame time and the method's pixel error.
stats $data using 3 nooutput
low = STATS_min
high = STATS_max
stats $data using 2 nooutput
widest = STATS_max

# A point is on the frontier when no other is both faster and as good.
points = STATS_records
array flips[points]
array times[points]
i = 0
stats $data using (i = i + 1, flips[i] = $2, times[i] = $3, 0) nooutput
beaten(f, t) = (sum [j = 1:points] (flips[j] <= f && times[j] < t)) > 0

# Among many methods, labels would hide each other: only the frontier has them, and not where a faster point is close.
crowded(f, t) = (sum [j = 1:points] (times[j] < t && times[j] > t - 0.06 * high && abs(flips[j] - f) < 0.05 * widest \
    && !off_frontier[j])) > 0
array off_frontier[points]
do for [k = 1:points] { off_frontier[k] = beaten(flips[k], times[k]) }
label(f, t, px) = count > 3 && (beaten(f, t) || crowded(f, t)) ? '' : sprintf('%g px', px)

@fit_y
set xrange [0:widest > 0 ? widest * (narrow ? 1.25 : 1.08) : 1]
set bmargin key_margin(1)
set xlabel (narrow ? 'mean FLIP' : 'image error: mean FLIP against full').' (lower is better)'
if (narrow) { set xtics rotate by 45 right }
set ylabel 'frame time, ms (lower is better)'
plot for [m = 1:count] $data index m - 1 using 2:3 with linespoints pointtype 7 linewidth 2 \
        linecolor rgb colors[m] title labels[m], \
    $data using 2:(beaten($2, $3) ? NaN : $3) with points pointtype 6 pointsize 2.4 linewidth 1.5 \
        linecolor rgb 'black' title 'on the frontier', \
    for [m = 1:count] $data index m - 1 using 2:3:(label($2, $3, $4)) with labels left offset (count > 3 ? 0.3 : 0.9),(count > 3 ? -1 : 0.6) \
        font small_font textcolor rgb colors[m] notitle
