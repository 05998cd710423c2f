import {fileConfigOf} from '../../config/last-good.js';
import type {Router} from '../../model/routing/route.js';
import {roleOf} from '../../model/session.js';
import {peerKinds} from '../../model/settings.js';
import type {Snapshot} from '../../store/snapshot.js';
import type {Task} from '../../util/task.js';
import {groupBy, unique} from '../../util/values.js';
import {findConversations, type Conversation} from '../conversations.js';
import type {Finding} from '../findings/finding.js';
import {diagnose} from '../findings/index.js';
import {landingOf} from '../landing.js';
import {routerAt, rowsIn} from '../lookup.js';
import {watchesOf} from '../watchers.js';
import {Pseudonyms} from './pseudonyms.js';
import {publicSettings} from './settings.js';

const mostConversations = 40;
const mostKeys = 6;

const code = (text: string) => `\`${text}\``;

const table = (header: readonly string[], rows: ReadonlyArray<ReadonlyArray<string | number>>) =>
	rows.length === 0 ? ['None.'] : [header, header.map(() => '---'), ...rows].map(cells => `| ${cells.join(' | ')} |`);

const tally = <T>(items: readonly T[], nameOf: (item: T) => string) =>
	[...groupBy(items, nameOf)].map(([name, group]) => `${group.length} ${name}`).join(', ') || 'none';

const keyList = (keys: readonly string[], names: Pseudonyms) =>
	[
		...keys.slice(0, mostKeys).map(key => code(names.key(key))),
		...(keys.length > mostKeys ? [`${keys.length - mostKeys} more`] : []),
	].join(', ');

const verdicts = {loads: 'valid', migrates: 'has retired spellings', refuses: 'invalid', unknown: 'may not load'};

function overview(snapshot: Snapshot, version: string): string[] {
	const {release, gateway, rejectedConfig} = snapshot;
	const config = fileConfigOf(snapshot);
	const verdict = config.source.isUnreadable ? 'unreadable' : verdicts[config.startup];
	return [
		`- OpenClaw ${release.version.split(/\D/, 3).join('.')} (${release.source}), judged by the rules of ${release.rules.version}`,
		`- Gateway: ${gateway.state}`,
		`- Config: ${verdict}${config.edits.length > 0 ? ', with what-ifs' : ''}${rejectedConfig ? '; judged by the last good one' : ''}`,
		`- Unreadable stores or rows: ${snapshot.problems.length}`,
		`- Watcher cursors: ${tally(watchesOf(snapshot), watch => (watch.stranded ? 'stranded' : watch.state))}`,
		`- clawloupe ${version}`,
	];
}

function counts(snapshot: Snapshot, names: Pseudonyms): string[] {
	const rows = snapshot.stores.flatMap(store => {
		const {agentId, live} = store;
		const sessions = rowsIn(snapshot, store);
		const archived = sessions.filter(session => session.archivedAt !== undefined).length;
		return live ? [[names.agent(agentId), live.format, sessions.length, archived, tally(sessions, roleOf)]] : [];
	});
	return table(['Agent', 'Store', 'Sessions', 'Archived', 'Kinds'], rows);
}

function routing(
	router: Router | undefined,
	conversations: readonly Conversation[],
	findings: readonly Finding[],
	names: Pseudonyms,
): string[] {
	const involved = new Set(findings.flatMap(finding => finding.keys.slice(0, mostKeys)));
	const isInvolved = (conversation: Conversation) => conversation.stays.some(stay => involved.has(stay.session.key));
	const shown = unique([...conversations.filter(isInvolved), ...conversations]).slice(0, mostConversations);
	const rows = shown.map(conversation => {
		const {channel, accountId, peer} = conversation.message;
		const landing = router && landingOf(router, conversation);
		const winner = landing?.route.winner?.index;
		return [
			names.channel(channel),
			names.account(accountId),
			code(`${peerKinds.find(kind => kind === peer.kind) ?? 'other'}:${names.id(peer.id)}`),
			keyList(
				conversation.stays.map(stay => stay.session.key),
				names,
			),
			landing?.key ? code(names.key(landing.key)) : landing?.unknown.length === 0 ? 'no owner' : 'unknown',
			`${landing?.route.matchedBy ?? ''}${winner === undefined ? '' : ` (bindings.${winner})`}`,
		];
	});
	const header = ['Channel', 'Account', 'Peer', 'Stored in', 'Next message', 'Matched by'];
	return [`${shown.length} of ${conversations.length}, those in findings first.`, '', ...table(header, rows)];
}

/** Markdown for a public bug report. It is built only from fixed words, counts and pseudonyms. */
export function* publicReport(snapshot: Snapshot, version: string): Task<string> {
	const {now} = snapshot;
	const names = new Pseudonyms();
	const {findings, skipped} = yield* diagnose(snapshot, now);
	const settings = Object.entries(publicSettings(snapshot.config.loaded, names)).flatMap(([name, value]) =>
		Array.isArray(value)
			? [`"${name}": [`, ...value.map(item => `  ${JSON.stringify(item)},`), '],']
			: `"${name}": ${JSON.stringify(value, undefined, name === 'session' ? 2 : 0)},`,
	);
	const findingRows = findings.map(({severity, id, title, basis, keys}) => [
		severity,
		id,
		title,
		basis,
		keyList(keys, names),
	]);
	const sections = {
		Overview: overview(snapshot, version),
		Settings: settings.length > 0 ? ['```json5', ...settings, '```'] : ['None set, or none that could be read.'],
		Sessions: counts(snapshot, names),
		Findings: [
			...table(['Severity', 'Id', 'Finding', 'Basis', 'Keys'], findingRows),
			...(skipped.length > 0 ? ['', `Not checked: ${skipped.map(check => check.id).join(', ')}.`] : []),
		],
		Conversations: routing(
			snapshot.config.settings && routerAt(snapshot, snapshot.config, now),
			yield* findConversations(snapshot),
			findings,
			names,
		),
	};
	return [
		'# OpenClaw session report',
		'',
		'Names and ids are replaced by numbers that hold only within this report. `^` marks one written with capitals.',
		...Object.entries(sections).flatMap(([heading, lines]) => ['', `## ${heading}`, '', ...lines]),
	].join('\n');
}
