import type {Config} from '../config/load.js';
import {Failure} from '../model/failure.js';
import {offsetAt, systemZone} from '../model/zone.js';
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

/** The zone in which the gateway's daily resets fall: its `TZ` from any source, else the system's. */
export function gatewayZone(gateway: Gateway, config: Config): string {
	const variable = gateway.zone ?? config.variables.TZ;
	return variable && variable !== process.env.TZ
		? checkedZone(variable.replace(/^:/, ''), 'The gateway’s TZ')
		: systemZone;
}
