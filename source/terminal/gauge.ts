import {clamp} from '../util/values.js';
import {accent, bad, dim, type Line} from './line.js';

/** A bar filled to a share, with an optional mark at another. */
export function gauge(share: number, width: number, mark?: number): Line {
	const filled = clamp(Math.ceil(share * width) || 0, 0, width);
	const cells = Array.from({length: width}, (_, index): string => (index < filled ? '█' : '░'));
	if (mark !== undefined) cells[clamp(Math.round(mark * width) || 0, 0, width - 1)] = '┃';
	return [(share > 0.9 ? bad : accent)(cells.slice(0, filled).join('')), dim(cells.slice(filled).join(''))];
}

export const thousands = (amount: number): string => {
	if (amount < 1000) return String(amount);
	return amount < 999_500
		? `${Math.round(amount / 1000)}k`
		: `${Number((amount / 1e6).toFixed(amount < 1e8 ? 1 : 0))}M`;
};
