import type {Clock, ResetPolicy, ResetVerdict} from '../model/reset.js';
import {field, type Block} from '../terminal/flow.js';
import {dim, warn, type Line} from '../terminal/line.js';
import {exactDuration, minute} from '../util/units.js';
import {relative, shortTime} from './time.js';

export function policyInWords({mode, atHour, idleMinutes}: ResetPolicy): string {
	const daily = mode === 'daily' && `daily at ${String(atHour).padStart(2, '0')}:00`;
	const idle = mode !== 'none' && idleMinutes && `after ${exactDuration(idleMinutes * minute)} idle`;
	return [daily, idle].filter(Boolean).join(', or ') || (mode === 'idle' ? 'never (idle with no minutes)' : 'never');
}

const exceptions = {
	'provider-owned': 'fresh: its CLI provider owns the conversation',
	'model-locked': 'fresh: its model selection is locked',
	'pending-reset': 'stale: a reset is pending, and the next message starts afresh',
};

function verdictLine(
	{fresh, lacksZone, exception, staleReason, nextResetAt, dailyResetAt = 0, idleExpiresAt = 0}: ResetVerdict,
	clock: Clock,
): Line {
	if (exception) return [fresh ? exceptions[exception] : warn(exceptions[exception])];
	if (fresh === undefined) return [warn('unknown'), ': it depends on the gateway’s time zone. Pass --tz.'];
	if (lacksZone && fresh) return ['fresh; until when depends on the gateway’s time zone. Pass --tz.'];
	if (lacksZone) return [warn('stale'), ' in every time zone; resets on its next message'];
	if (staleReason === 'daily')
		return [warn('stale'), `: began before ${shortTime(dailyResetAt, clock)}; resets on its next message`];
	if (staleReason === 'idle')
		return [warn('stale'), `: ran out ${relative(idleExpiresAt, clock)}; resets on its next message`];
	return [
		nextResetAt === undefined
			? 'fresh'
			: `fresh until ${shortTime(nextResetAt, clock)}, ${relative(nextResetAt, clock)}`,
	];
}

export function resetBlocks(
	policy: ResetPolicy,
	verdict: ResetVerdict | undefined,
	source: string,
	clock: Clock,
): Block[] {
	const isObvious = verdict?.fresh && !verdict.exception && !verdict.lacksZone && verdict.nextResetAt === undefined;
	return [
		field('Reset', policyInWords(policy)),
		...(verdict && !isObvious ? [field('', ...verdictLine(verdict, clock))] : []),
		field('', dim(source)),
	];
}
