import {findSession, nameFor} from '../analysis/lookup.js';
import {merged, searchStores, type AgentHit, type Found} from '../analysis/search.js';
import type {Problem} from '../model/problem.js';
import {refOf, type SessionRef} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {derived} from '../util/derived.js';
import {ifReady, type Context} from './context.js';
import {pageOf, type Page, type Window} from './page.js';

export type HitRow = Omit<AgentHit, 'snippet'> & {
	readonly name: string;
	readonly session?: SessionRef;
	readonly snippet?: string;
};

export type HitPage = Page<HitRow> & {
	/** There are older hits than these. */
	readonly isCut: boolean;
	/** What the index can miss is still being read. */
	readonly isSearching: boolean;
	readonly gaps: readonly Problem[];
};

const nothing: Found = {hits: [], isCut: false, gaps: []};

type Params = {readonly text: string; readonly showsText: boolean; readonly most: number};

const firstHits = (snapshot: Snapshot, text: string, most: number) => searchStores(snapshot, text, 'indexed', most);
const allHits = (snapshot: Snapshot, text: string, most: number) => searchStores(snapshot, text, 'whole', most);
const mergedHits = derived((_: Snapshot, hits: readonly AgentHit[]) => merged(hits));

function pageFor(context: Context, {text, showsText, most}: Params, window?: Window): HitPage {
	const {snapshot, inBackground, isLive} = context;
	// The whole search finds the first hits again, so a command does without them.
	const first = isLive && text.trim() ? inBackground(firstHits, text, 2 * most + 1) : nothing;
	const whole = text.trim() ? ifReady(() => inBackground(allHits, text, 2 * most + 1)) : nothing;
	const {hits, isCut, gaps} = whole ?? first;
	const all = mergedHits(snapshot, hits);
	const toRow = ({snippet, ...hit}: AgentHit): HitRow => {
		const session = findSession(snapshot, hit.key, hit.agentId);
		const name = nameFor(snapshot, hit.key, hit.agentId);
		return {...hit, name, session: session && refOf(session), snippet: showsText ? snippet : undefined};
	};
	return {
		...pageOf(all.slice(0, most), ({id}) => id, window, toRow),
		isCut: isCut || all.length > most,
		isSearching: !whole,
		gaps,
	};
}

export const searchHits = (context: Context, {window, ...params}: Params & {readonly window: Window}): HitPage =>
	pageFor(context, params, window);

export const searchAll = (context: Context, params: Params): Omit<HitPage, 'offset'> => pageFor(context, params);
