import fc from 'fast-check';
import {expect, test} from 'vitest';
import {arrange} from '../../source/ui/layout.js';

test('panes tile their area exactly', () => {
	const layout = {stacked: [[{beside: [['a', 30], ['b']]}, 0.6], [{beside: [['c', 0.3], ['d', 0.3], ['e']]}]]};
	fc.assert(
		fc.property(fc.integer({min: 80, max: 250}), fc.integer({min: 20, max: 70}), (width, height) => {
			const cells = arrange(layout, {left: 0, top: 0, width, height}).flatMap(({area}) =>
				Array.from(
					{length: area.width * area.height},
					(_, cell) => (area.top + Math.floor(cell / area.width)) * width + area.left + (cell % area.width),
				),
			);
			expect([cells.length, new Set(cells).size, Math.max(...cells)]).toEqual([
				width * height,
				width * height,
				width * height - 1,
			]);
		}),
		{numRuns: 30},
	);
});
