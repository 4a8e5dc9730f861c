// The report's script. Without it the page still shows everything, with each divider in the middle.
'use strict';

for (const slider of document.querySelectorAll('.slider')) {
    const pair = slider.querySelector('.pair'), input = slider.querySelector('input');
    const show = () => pair.style.setProperty('--split', input.value + '%');
    const drag = event => {
        if (!(event.buttons & 1))
            return;
        const box = pair.getBoundingClientRect();
        input.value = 100 * (event.clientX - box.left) / box.width;
        show();
    };
    input.addEventListener('input', show);
    pair.addEventListener('pointerdown', drag);
    pair.addEventListener('pointermove', drag);
    pair.addEventListener('click', () => input.focus({preventScroll: true}));
    show(); // A browser may have restored the value.
}

// A link to a run unfolds it.
const unfold = hash => document.getElementById(hash.slice(1))?.closest('details')?.setAttribute('open', '');
for (const link of document.querySelectorAll('a'))
    link.addEventListener('click', () => unfold(link.hash));
unfold(location.hash);
