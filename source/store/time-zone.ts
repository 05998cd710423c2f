import type {Config} from '../config/load.js';
import {Failure} from '../model/failure.js';
import {offsetAt} from '../model/zone.js';
import type {Gateway} from './gateway.js';

export function checkedZone(name: string, origin: string): string {
	try {
		offsetAt(name, 0);
		return name;
	} catch {
		throw new Failure(
			'bad-time-zone',
			`${origin} names the unknown time zone "${name}". Pass one such as --tz Europe/Berlin.`,
		);
	}
}

let ownZone: string | undefined;

/** The zone in which the gateway's daily resets fall: its `TZ` from any source, else the system's. */
export function gatewayZone(gateway: Gateway, config: Config): string {
	const variable = gateway.zone ?? config.variables.TZ;
	if (variable && variable !== process.env.TZ) return checkedZone(variable.replace(/^:/, ''), 'The gateway’s TZ');
	// Node runs on UTC when it cannot make sense of the system's zone, and so does the gateway.
	const resolved = () => new Intl.DateTimeFormat().resolvedOptions().timeZone as string | undefined;
	return (ownZone ??= (resolved() ?? 'UTC').replace('Etc/Unknown', 'UTC'));
}
