import {closeSync, fstatSync, openSync, readFileSync} from 'node:fs';
import {toSession, type Session} from '../../model/session.js';
import {finish, type Task} from '../../util/task.js';
import {mebibyte, shortSize} from '../../util/units.js';
import {asRecord, asText, isRecord, type Json} from '../../util/values.js';
import {statOf} from '../files/file-system.js';
import {membersOf, textOf} from '../files/json-members.js';
import {readSteadily, unsteady} from '../files/steady-read.js';
import {unreadable} from '../problems.js';

/** What is kept of one entry of a `sessions.json`. Most of an entry is prompt text, which is not. */
export type Entry = {
	readonly key: string;
	/** Unset if the entry is not a JSON object. */
	readonly session?: Session;
	/** The prompt blob that it refers to. */
	readonly promptHash?: string;
	/** What it adds to the file as the gateway writes it. */
	readonly bytes: number;
	/** The length and checksum of its text. */
	readonly stamp: string;
};

const largestStore = 256 * mebibyte;

function toEntry(agentId: string, member: Json, stamp: string): Entry | undefined {
	const [key, value] = Object.entries(member)[0] ?? [];
	if (key === undefined) return undefined;
	return {
		key,
		stamp,
		session: isRecord(value) ? toSession(agentId, key, value) : undefined,
		promptHash: asText(asRecord(asRecord(asRecord(value).skillsSnapshot).promptRef).hash),
		bytes: Buffer.byteLength(JSON.stringify(member, undefined, 2)) - 2,
	};
}

/** Gives nothing if the file is not one valid JSON object. */
function* parseChanged(descriptor: number, agentId: string, known: Iterable<Entry>): Task<Entry[] | undefined> {
	const byStamp = new Map(Array.from(known, entry => [entry.stamp, entry]));
	const members = yield* membersOf(descriptor);
	const entries: Entry[] = [];
	for (const member of members ?? []) {
		const stamp = `${member.length} ${member.checksum}`;
		let entry = byStamp.get(stamp);
		if (!entry) {
			try {
				entry = toEntry(agentId, JSON.parse(`{${textOf(descriptor, member)}}`) as Json, stamp);
			} catch (error) {
				if (error instanceof SyntaxError) return undefined;
				throw error;
			}
			yield;
		}
		if (entry) entries.push(entry);
		else if (members?.length !== 1) return undefined;
	}
	return members && entries;
}

function faultIn(file: string): Error {
	const text = new TextDecoder().decode(readFileSync(file));
	try {
		// A valid object means that the file has been written again since.
		return isRecord(JSON.parse(text)) ? unsteady() : new Error('it is not a JSON object from session keys to entries.');
	} catch (error) {
		// The parser's own message quotes the file, which may be message text.
		const offset = /position (\d+)/.exec(String(error))?.[1];
		const place = offset ? ` at line ${text.slice(0, Number(offset)).split('\n').length}` : '';
		return unsteady(new Error(`it is not valid JSON${place}, as if half written. Restore it from a backup.`));
	}
}

/** Reads the file a piece at a time, and parses only the entries that are not `known`. It may throw `Unsteady`. */
export function* readEntries(file: string, agentId: string, known: Iterable<Entry>): Task<Entry[]> {
	const stats = statOf(file);
	if (!stats?.isFile()) throw new Error(stats ? 'it is not a regular file.' : 'the file was deleted or moved.');
	if (stats.size > largestStore) throw new Error(`it is over clawloupe's limit of ${shortSize(largestStore)}.`);
	const descriptor = openSync(file, 'r');
	try {
		const opened = fstatSync(descriptor);
		const entries = yield* parseChanged(descriptor, agentId, known);
		// A file that was replaced was read whole. One that was rewritten in place may not have been.
		const {size, mtimeMs} = fstatSync(descriptor);
		if (size !== opened.size || mtimeMs !== opened.mtimeMs) throw unsteady();
		if (!entries) throw faultIn(file);
		return entries;
	} finally {
		closeSync(descriptor);
	}
}

/** The same at once, trying again while a write is under way. */
export function readEntriesSteadily(file: string, agentId: string, known: readonly Entry[], patience: number): Entry[] {
	try {
		return readSteadily(file, patience, () => finish(readEntries(file, agentId, known)));
	} catch (error) {
		throw unreadable(file, error);
	}
}
