import type {Usage} from '../model/digest.js';
import {thousands} from '../terminal/gauge.js';
import {dim, warn, type Line} from '../terminal/line.js';
import {count} from '../util/values.js';

const dollars = (amount: number) => (amount < 0.01 ? '<$0.01' : `$${amount.toFixed(amount < 1000 ? 2 : 0)}`);

/** A model with no price is not free. */
export function costLine({tokens, costUsd, unpricedReplies, isPartial}: Usage): Line {
	if (costUsd === undefined) return [isPartial ? warn('unknown') : dim(tokens > 0 ? 'no price' : '')];
	return [dollars(costUsd), isPartial ? warn('+?') : unpricedReplies > 0 ? '+' : ''];
}

export function usageLine(usage: Usage): Line {
	const {tokens, costUsd, unpricedReplies, isPartial} = usage;
	if (isPartial && tokens === 0) return [warn('unknown, since its transcript cannot be read')];
	const unpriced = unpricedReplies > 0 ? `, and ${count(unpricedReplies, 'reply', 'replies')} with no price` : '';
	const cost = costUsd === undefined ? [dim('its model has no price')] : [dollars(costUsd), dim(unpriced)];
	return isPartial
		? [warn('partial: '), `at least ${thousands(tokens)} tokens, `, ...cost]
		: [`${thousands(tokens)} tokens in all, `, ...cost];
}
