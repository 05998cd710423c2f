import type {Rules} from '../model/releases.js';
import {isReadOnly, judgeConfig, type Config, type ConfigSource} from './config.js';
import type {Location} from './files/locate.js';

/** A gateway copies the main file here whenever it accepts it, at start-up or on a reload. Includes are not copied. */
export const lastGoodPath = ({configPath}: Location): string => `${configPath}.last-good`;

/** Whether a running gateway would skip this config. A retired spelling counts, since only start-up migrates. */
export const isRejected = ({issues, source}: Config): boolean =>
	!source.isUnreadable && issues.some(issue => !issue.variable);

/** The copy, if it can be what the gateway runs with. It cannot if the fault lies in an include that both name. */
export function judgeLastGood(source: ConfigSource, rules: Rules, runningSince: number): Config | undefined {
	// A start of 2026.9.6 can skip the copy, and leave one from an earlier run.
	if ((source.changedAt ?? 0) < runningSince) return undefined;
	// A gateway that may not write its config keeps no copy, so one that is there is old.
	if (source.texts.size === 0 || source.error || isReadOnly(source)) return undefined;
	const config = judgeConfig(source, rules);
	return isRejected(config) ? undefined : config;
}

/** The config to call valid or invalid, which is not always the one in force. */
export const fileConfigOf = ({rejectedConfig, config}: {rejectedConfig?: Config; config: Config}): Config =>
	rejectedConfig ?? config;
