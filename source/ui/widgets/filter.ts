import {fold} from '../../util/values.js';
import {filterOf} from '../state.js';
import type {Scene} from '../view.js';

/** The rows whose text holds every word of the view's filter. */
export function matching<Row>(
	{state, derived}: Scene,
	rows: readonly Row[],
	textOf: (row: Row) => string,
): readonly Row[] {
	const query = filterOf(state, state.view);
	const words = fold(query).split(/\s+/).filter(Boolean);
	if (words.length === 0) return rows;
	return derived.remember(`${state.view} matches`, [rows, query], () =>
		rows.filter(row => {
			const text = textOf(row).toLowerCase();
			return words.every(word => text.includes(word));
		}),
	);
}

/** A pane's title with its count, and the filter if there is one. */
export function counted({state}: Scene, name: string, shown: number, total: number): string {
	const query = filterOf(state, state.view);
	return query ? `${name} ${shown} of ${total} · /${query}` : `${name} ${total}`;
}
