import {day, hour, parseDuration, parseSize} from '../../util/units.js';
import type {Rules} from '../releases.js';
import type {Settings} from '../settings.js';

/** `session.maintenance` with the release's defaults filled in. A limit that is off is unset. */
export type Limits = {
	readonly mode: 'enforce' | 'warn';
	readonly pruneAfter: number;
	readonly maxEntries: number;
	readonly archiveDashboardAfter?: number;
	readonly preserveRecent?: number;
	readonly archiveRetention?: number;
	readonly disk?: {readonly maxBytes: number; readonly highWaterBytes: number};
	readonly cronRetention?: number;
	/** Why the reaper's settings cannot be trusted. It then has no retention. */
	readonly cronDoubt?: string;
	/** The reaper runs on the cron service's timer. */
	readonly isCronRunning: boolean;
};

function diskLimits({session}: Settings, rules: Rules): Limits['disk'] {
	const {maxDiskBytes, highWaterBytes} = session?.maintenance ?? {};
	const maxBytes = maxDiskBytes === undefined ? rules.defaultDiskBudget : parseSize(maxDiskBytes);
	if (maxBytes === undefined || (maxBytes === 0 && !rules.oldSpellings)) return undefined;
	const written = parseSize(highWaterBytes);
	const useDefault = written === undefined || (written === 0 && !rules.oldSpellings);
	return {maxBytes, highWaterBytes: useDefault ? Math.floor(maxBytes * 0.8) : Math.min(written, maxBytes)};
}

function cronRetention({cron}: Settings, rules: Rules): number | undefined {
	if (cron?.sessionRetention === false) return undefined;
	const retention = parseDuration(cron?.sessionRetention, hour) ?? day;
	return retention === 0 && !rules.oldSpellings ? undefined : retention;
}

export function limitsOf(settings: Settings, rules: Rules): Limits {
	const block = settings.session?.maintenance ?? {};
	const pruneAfter = parseDuration(block.pruneAfter ?? block.pruneDays) ?? 30 * day;
	const defaultArchiveRetention = rules.store === 'json' ? pruneAfter : undefined;
	return {
		mode: block.mode ?? 'enforce',
		pruneAfter,
		maxEntries: block.maxEntries ?? rules.defaultMaxEntries,
		archiveDashboardAfter: (rules.protectsPrimary && parseDuration(block.archiveDashboardAfter ?? '7d')) || undefined,
		preserveRecent: parseDuration(block.preserveRecent),
		archiveRetention:
			block.resetArchiveRetention === undefined ? defaultArchiveRetention : parseDuration(block.resetArchiveRetention),
		disk: diskLimits(settings, rules),
		cronRetention: cronRetention(settings, rules),
		isCronRunning: settings.cron?.enabled !== false,
	};
}

/** The row count at which the gateway applies the cap by itself. The command has no such buffer. */
export const capTrigger = (maxEntries: number): number =>
	maxEntries + (maxEntries < 50 ? 1 : Math.max(25, Math.ceil(maxEntries / 10)));
