import {journeyFilter} from '../analysis/messages/filter.js';
import type {Journey} from '../analysis/messages/journey.js';
import {walk} from '../analysis/messages/journeys.js';
import {closeEnough, fitsOf, isOf, requireOneParty} from '../analysis/messages/who.js';
import {endOfArrivals, placeAt} from '../model/messages/arrival.js';
import type {Snapshot} from '../store/snapshot.js';
import {finish} from '../util/task.js';
import {stillWorking, type Context} from './context.js';
import {centredPage, pageOf, type Page, type Window} from './page.js';

/** `hasText` says that there is text to ask for. */
export type MessageRow = Journey & {readonly hasText: boolean};

export type MessagePage = Page<MessageRow> & {
	/** When the oldest stored message arrived. */
	readonly recordedSince?: number;
	/** Set if a filter looked at only this many of the latest. */
	readonly searched?: number;
};

/** The screen looks no further for a match or a failure. A command does. */
const furthestSearch = 5000;

const toRow = (journey: Journey, showsText = false): MessageRow => ({
	...journey,
	...(!showsText && {text: undefined, replyText: undefined}),
	hasText: (journey.text ?? journey.replyText) !== undefined,
});

export const recordedSince = ({snapshot}: Context): number | undefined => snapshot.live.arrivals?.after('', 1)[0]?.at;

type Search = {readonly from: string; readonly by: 1 | -1; readonly most?: number; readonly furthest?: number};

/** The journeys that pass a test, nearest first, and whether the search gave up before the record ended. */
function* search(
	snapshot: Snapshot,
	{from, by, most = Infinity, furthest = Infinity}: Search,
	passes: (journey: Journey) => boolean,
) {
	const found: Journey[] = [];
	let seen = 0;
	for (const step of walk(snapshot, from, by)) {
		found.push(...step.filter(passes));
		seen += step.length;
		if (found.length >= most || seen >= furthest) return {found: found.slice(0, most), gaveUp: found.length < most};
		yield;
	}
	return {found, gaveUp: false};
}

function* latestMatches(snapshot: Snapshot, filter: string) {
	const reach = {from: endOfArrivals, by: -1, furthest: furthestSearch} as const;
	const {found, gaveUp} = yield* search(snapshot, reach, journeyFilter(filter));
	return {found: found.reverse(), searched: gaveUp ? furthestSearch : undefined};
}

function filtered(context: Context, filter: string, window: Window): Page<Journey> & Pick<MessagePage, 'searched'> {
	const {found, searched} = context.inBackground(latestMatches, filter);
	return {
		...pageOf(
			found,
			({id}) => id,
			window,
			journey => ({...journey}),
		),
		searched,
	};
}

function unfiltered({snapshot, placeIn, isLive}: Context, window: Window): Page<Journey> {
	// A session that is not read yet would look like a message with no turn.
	if (isLive && !snapshot.complete) throw stillWorking;
	const nearest = (from: string, by: 1 | -1, most: number) =>
		finish(search(snapshot, {from, by, most}, () => true)).found;
	function pageAround(centre = endOfArrivals, span: number): Page<Journey> {
		const earlier = nearest(centre, -1, span).reverse();
		const later = centre === endOfArrivals ? [] : nearest(earlier.at(-1)?.id ?? '', 1, span);
		const rows = [...earlier, ...later];
		return {rows, offset: 0, total: rows.length, hasEarlier: earlier.length === span, hasLater: later.length === span};
	}
	return centredPage(
		placeIn('messages', () => ({centre: window.id})),
		window,
		pageAround,
		(row, id) => row.id >= id,
	);
}

type ListParams = {readonly filter: string; readonly showsText: boolean; readonly window: Window};

export function messages(context: Context, {filter, showsText, window}: ListParams): MessagePage {
	const page = filter.trim() ? filtered(context, filter, window) : unfiltered(context, window);
	return {...page, rows: page.rows.map(journey => toRow(journey, showsText)), recordedSince: recordedSince(context)};
}

/** The id of the nearest drop or failure that passes a filter, forwards or back. `searched` is set if it gave up. */
export function nextTrouble(
	context: Context,
	{filter, from, by}: {filter: string; from: string; by: 1 | -1},
): {readonly id?: string; readonly searched?: number} {
	const passes = journeyFilter(filter);
	const isWanted = (journey: Journey) => journey.trouble !== undefined && passes(journey);
	const {found, gaveUp} = finish(search(context.snapshot, {from, by, most: 1, furthest: furthestSearch}, isWanted));
	return {id: found[0]?.id, searched: gaveUp ? furthestSearch : undefined};
}

type SinceParams = {readonly filter: string; readonly since?: number; readonly showsText?: boolean};

/** Every message from a time on, oldest first. */
export function messagesSince(context: Context, {filter, since = 0, showsText}: SinceParams): MessageRow[] {
	return finish(search(context.snapshot, {from: placeAt(since), by: 1}, journeyFilter(filter))).found.map(journey =>
		toRow(journey, showsText),
	);
}

type WhoParams = {readonly who: string; readonly at?: number; readonly showsText?: boolean};

/** How many messages on each side of the one found are searched for another of the same name. */
const namesakeSearch = 1000;

/** The message nearest to a time, or the latest, of whoever fits best. It fails if several could be meant. */
export function nearestMessage(context: Context, {who, at, showsText}: WhoParams): MessageRow | undefined {
	const distance = (journey: Journey) => Math.abs(journey.at - (at ?? 0));
	const isClose = (journey: Journey) => at !== undefined && distance(journey) <= closeEnough;
	const bothWays = (reach: Omit<Search, 'by'>, passes: (journey: Journey) => unknown) =>
		([-1, 1] as const).flatMap(
			by => finish(search(context.snapshot, {...reach, by}, journey => Boolean(passes(journey)))).found,
		);
	const from = at === undefined ? endOfArrivals : placeAt(at);
	const nearestOf = (passes: (journey: Journey) => unknown) =>
		bothWays({from, most: 1}, passes).sort((a, b) => distance(a) - distance(b))[0];
	for (const fit of fitsOf(who)) {
		const found = nearestOf(fit);
		const party = found && fit(found);
		if (!party) continue;
		if (!party.name) return toRow(found, showsText);
		const others = bothWays({from: found.id, furthest: namesakeSearch}, fit);
		const rivals = isClose(found) ? others.filter(isClose) : others;
		requireOneParty(who, [party, ...rivals.flatMap(journey => fit(journey) ?? [])]);
		return toRow(nearestOf(journey => fit(journey) ?? isOf(party)(journey)) ?? found, showsText);
	}
	return undefined;
}
