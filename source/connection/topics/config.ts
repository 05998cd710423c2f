import JSON5 from 'json5';
import {fileConfigOf, isRejected} from '../../config/last-good.js';
import type {ConfigStatus} from '../../model/connection.js';
import {quietly, statOf} from '../../store/files/file-system.js';
import {runsOtherConfig} from '../../store/install/gateway.js';
import type {Snapshot} from '../../store/snapshot.js';
import {second} from '../../util/units.js';
import {asList, asRecord, asText} from '../../util/values.js';
import type {Login} from '../login.js';

/** The gateway notices an edit within this time. */
const noticeTime = 5 * second;

/** When a file of the config was last touched. A backup that is moved into place keeps its older modification time. */
export const editedAt = (snapshot: Snapshot): number =>
	Math.max(
		0,
		...[...fileConfigOf(snapshot).source.texts.keys()].map(file => quietly(() => statOf(file)?.ctimeMs) ?? 0),
	);

/** A gateway runs with the file that it started with, so only a later edit can be out of force. */
export const wasEdited = (snapshot: Snapshot): boolean => editedAt(snapshot) > (snapshot.shared.lastBootAt ?? 0);

/** Whether the gateway's copy of a setting is the file's, but for the secrets that it hides. */
function isCopyOf(theirs: unknown, ours: unknown): boolean {
	if (typeof theirs === 'string' && theirs.includes('__OPENCLAW_REDACTED__')) return ours !== undefined;
	if (typeof theirs !== 'object' || typeof ours !== 'object' || !theirs || !ours) return theirs === ours;
	const [left, right] = [new Map(Object.entries(theirs)), new Map(Object.entries(ours))];
	return left.size === right.size && [...left].every(([name, value]) => isCopyOf(value, right.get(name)));
}

/** 2026.8 answers about the last valid file, so an answer about another file means that this one was rejected. */
function stateBehindCache(snapshot: Snapshot, parsed: unknown): ConfigStatus['state'] | undefined {
	const file = fileConfigOf(snapshot);
	if (file.edits.length === 0 && isRejected(file)) return 'rejected';
	const {texts} = file.source;
	const [text = ''] = texts.values();
	const written = quietly(() => JSON5.parse<unknown>(text));
	if (!isCopyOf(parsed, written)) return Date.now() - editedAt(snapshot) < noticeTime ? 'waiting' : 'rejected';
	// An included file is not in the answer to compare.
	return texts.size > 1 ? 'unknown' : undefined;
}

/** The reply describes the file, and never the config in force. Only its verdict is kept. */
export async function askConfig({call, rules, snapshot, quote}: Login): Promise<ConfigStatus> {
	if (runsOtherConfig(snapshot().gateway, snapshot().location)) return {state: 'unused', issues: []};
	const {valid, issues, parsed, configRevisionHash, appliedConfigHash} = await call('config.get', {});
	if (valid === false) {
		const lines = asList(issues)
			.map(asRecord)
			.map(({path, message}) => quote([path, message].flatMap(part => asText(part) ?? []).join(': ')));
		return {state: 'rejected', issues: lines};
	}
	const hidden = rules.cachesValidConfig && wasEdited(snapshot()) ? stateBehindCache(snapshot(), parsed) : undefined;
	const isComparable = Boolean(configRevisionHash && appliedConfigHash);
	if (hidden === 'rejected') return {state: hidden, issues: []};
	if (isComparable && configRevisionHash !== appliedConfigHash) return {state: 'waiting', issues: []};
	return {state: hidden ?? (isComparable ? 'applied' : 'unknown'), issues: []};
}
