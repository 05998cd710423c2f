import type {GatewayFacts, Topic} from '../../model/connection.js';
import {asList, asText, parseRecord} from '../../util/values.js';
import type {Login} from '../login.js';
import {askChannels} from './channels.js';
import {askConfig} from './config.js';
import {IncognitoWatch} from './incognito.js';
import {RunWatch} from './runs.js';

/** The gateway names its zone nowhere, but each line of its log ends its time with the offset. */
async function askOffset({call}: Login): Promise<string | undefined> {
	const {lines} = await call('logs.tail', {limit: 1});
	const time = asText(parseRecord(asText(asList(lines).at(-1))).time) ?? '';
	return /T[\d:.]+([+-](?:0\d|1[0-4]):[0-5]\d)$/.exec(time)?.[1];
}

export type Topics = {
	readonly runs: RunWatch;
	readonly incognito: IncognitoWatch;
	/** A call that the gateway turns down leaves its fact unset. */
	readonly ask: (topic: Topic) => Promise<GatewayFacts>;
};

/** All that is ever asked of a gateway. */
export function topicsOf(login: Login, maySubscribe: () => boolean): Topics {
	const runs = new RunWatch(login);
	const incognito = new IncognitoWatch(login, maySubscribe);
	const askers: {[Name in Topic]-?: () => Promise<GatewayFacts[Name]>} = {
		channels: async () => askChannels(login),
		runs: async () => runs.ask(),
		config: async () => askConfig(login),
		incognito: async () => incognito.ask(),
		utcOffset: async () => askOffset(login),
	};
	return {runs, incognito, ask: async topic => ({[topic]: await askers[topic]().catch(() => undefined)})};
}

/** The log is asked for only where no process or file has named the zone. */
export const lacksZone = ({zoneSource}: ReturnType<Login['snapshot']>): boolean =>
	zoneSource === 'unknown' || zoneSource === 'host';
