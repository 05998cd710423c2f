import {minute} from '../../util/units.js';
import {fold, searchForm, unique} from '../../util/values.js';
import {ambiguous} from '../ambiguous.js';
import type {Journey} from './journey.js';

/** A message further than this from the time asked about is probably another one. */
export const closeEnough = 5 * minute;

/** The person or room that a message fits by. One that fits by an id or a key has no name. */
type Party = {readonly channel: string; readonly id: string; readonly name?: string};

export type Fit = (journey: Journey) => Party | undefined;

/** The ways in which a name, an id or a key that was typed can fit a message, the closest first. */
export function fitsOf(typed: string): Fit[] {
	const who = searchForm(typed).trim().replace(/^@/, '');
	const byId: Fit = ({senderId, message: {channel, peer}, sessionKey}) => {
		const ids = [senderId, peer.id].flatMap(id => (id ? [id, `${channel}:${id}`, `${peer.kind}:${id}`] : []));
		return [sessionKey, ...ids].some(text => searchForm(text) === who) ? {channel, id: who} : undefined;
	};
	const byName =
		(fits: (name: string) => boolean): Fit =>
		({name, senderId, roomName, message: {channel, peer}}) =>
			[
				{channel, id: senderId ?? peer.id, name},
				{channel, id: peer.id, name: roomName},
			].find(party => party.name && fits(searchForm(party.name)));
	const byWord = byName(name => name === who || name.split(/\s+/).includes(who));
	return [journey => byId(journey) ?? byWord(journey), byName(name => name.includes(who))];
}

/** Two ids on one channel are two people. One name on each of two channels may be one. */
export function requireOneParty(typed: string, fitting: readonly Party[]): void {
	const parties = [...new Map(fitting.map(party => [fold(`${party.channel}:${party.id}`), party])).values()];
	const channels = unique(parties.map(({channel}) => channel));
	if (channels.length === parties.length && unique(parties.map(({name}) => fold(name))).length <= 1) return;
	throw ambiguous(
		`"${typed}" fits ${parties.length} people or rooms. Give one of these ids, or a time with --at:`,
		parties.map(({channel, id, name = ''}) => `${channel}:${id}  ${name}`),
	);
}

/** A message can have lost its sender's name, and still have the id. */
export const isOf =
	(party: Party) =>
	({senderId, message: {channel, peer}}: Journey): boolean =>
		channel === party.channel && [senderId, peer.id].includes(party.id);
