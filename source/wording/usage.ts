import type {Usage} from '../model/digest.js';
import {thousands} from '../terminal/gauge.js';
import {dim, type Line} from '../terminal/line.js';
import {count} from '../util/values.js';

const dollars = (amount: number) => (amount < 0.01 ? '<$0.01' : `$${amount.toFixed(amount < 1000 ? 2 : 0)}`);

/** A model with no price is not free. */
export function costLine({tokens, costUsd, unpricedReplies}: Usage): Line {
	if (costUsd === undefined) return [dim(tokens > 0 ? 'no price' : '')];
	return [dollars(costUsd), unpricedReplies > 0 ? '+' : ''];
}

export function usageLine(usage: Usage): Line {
	const {tokens, costUsd, unpricedReplies} = usage;
	const unpriced = unpricedReplies > 0 ? `, and ${count(unpricedReplies, 'reply', 'replies')} with no price` : '';
	const cost = costUsd === undefined ? [dim('its model has no price')] : [dollars(costUsd), dim(unpriced)];
	return [`${thousands(tokens)} tokens in all, `, ...cost];
}
