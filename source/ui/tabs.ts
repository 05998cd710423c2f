import type {Overview} from '../questions/overview.js';
import {dim, lineWidth, warn, type Line} from '../terminal/line.js';
import {homeView} from './state.js';
import type {Moment} from './view.js';
import {tabs} from './views/index.js';

export const modeMarks = ({whatIfs, readOnly}: Overview): Line =>
	[whatIfs.length > 0 && warn('what-if '), readOnly && dim('read-only ')].flatMap(mark => mark || []);

type Labels = Array<{readonly key: string; readonly line: Line}>;

/** From left to right. Where they do not fit they lose their spacing, then the last tab, and then the farthest names. */
export function tabLabels({state, view, overview, size}: Moment): Labels {
	const active = tabs.findIndex(({id}) => id === (view.tab ? view.id : (state.cameFrom ?? homeView)));
	const labelsWith = (gap: string, shown = tabs, reach = Infinity) =>
		shown.map(({tab = 0, title}, index) => {
			const lead = gap || index !== active + 1 ? ' ' : '';
			const name = Math.abs(index - active) <= reach ? ` ${title}${gap}` : '';
			const line: Line =
				index === active
					? [{text: ` ${tab} ${title}${gap || index < shown.length - 1 ? ' ' : ''}`, style: 'tab'}]
					: [dim(`${lead}${tab}`), name];
			return {key: String(tab), line};
		});
	const room = size.width - lineWidth(modeMarks(overview));
	const withoutLast = active < tabs.length - 1 ? tabs.slice(0, -1) : tabs;
	const fits = (labels: Labels) => lineWidth(labels.flatMap(({line}) => line)) <= room;
	const whole = [labelsWith(' '), labelsWith(''), labelsWith('', withoutLast)].find(fits);
	return whole ?? tabs.map((_, reach) => labelsWith('', tabs, reach)).findLast(fits) ?? labelsWith('', tabs, 0);
}
