import {reasonOf} from '../../analysis/cleanup-reasons.js';
import {detailOf} from '../../analysis/detail.js';
import {EventStream, placeOf} from '../../analysis/stream.js';
import {watchesOf, type Watch} from '../../analysis/watchers.js';
import type {Session} from '../../model/session.js';
import {dim, type Line} from '../../terminal/line.js';
import type {Column} from '../../terminal/table.js';
import {compactKey} from '../../terminal/width.js';
import {actionSpans} from '../../wording/cleanup.js';
import {whyNoLog} from '../../wording/events.js';
import {severityStyles} from '../../wording/findings.js';
import {detailBlocks, sessionColumns} from '../../wording/session.js';
import {watchColumns} from '../../wording/watchers.js';
import {isWide, type Layout, type Size} from '../layout.js';
import type {Action} from '../reducer.js';
import {focusOf} from '../state.js';
import type {Body, Scene, View} from '../view.js';
import {eventList, selectedEvent, selectEvent} from '../widgets/event-list.js';
import {counted} from '../widgets/filter.js';
import {listPane, selectedRow, type List} from '../widgets/list.js';
import {notice, textPane} from '../widgets/text.js';

const sessionList = (scene: Scene): List<Session> => ({
	pane: 'sessions',
	rows: scene.derived.sessions(scene).sessions,
	idOf: session => session.id,
});

export const selectedSession = (scene: Scene): Session | undefined => selectedRow(scene.state, sessionList(scene));

const aboutSession = ({agentId, key}: Session) => ({
	copy: {what: 'the key', text: key},
	open: (): Action[] => [{type: 'open-timeline', agentId, key}],
});

function whyNoSessions({snapshot}: Scene): string {
	if (snapshot.sessions.length > 0)
		return snapshot.complete ? 'No session matches. Esc clears the filter.' : 'No match so far; still loading.';
	if (snapshot.problems.length > 0) return 'No store could be read. The cause is shown above.';
	return 'No sessions are stored here yet. The first one appears when a message arrives.';
}

function sessionsPane(scene: Scene, size: Size): Body {
	const {state, snapshot, clock, derived} = scene;
	const {sessions, corrections, error} = derived.sessions(scene);
	const marks = derived.checkup(scene).value?.marks;
	const mark: Column<Session> = {
		title: '',
		width: 1,
		cell({key}) {
			const severity = marks?.get(key);
			return severity ? [severityStyles[severity]('▲')] : [];
		},
	};
	const title = [
		counted(scene, 'Sessions', sessions.length, snapshot.sessions.length),
		error,
		...corrections.map(([, used]) => `read as ${used}`),
		state.sort !== 'updated' && `by ${state.sort}`,
		state.following.sessions && 'following',
		!snapshot.complete && 'loading…',
	]
		.filter(Boolean)
		.join(' · ');
	const session = selectedSession(scene);
	if (!session) return {title, ...notice(whyNoSessions(scene), size)};
	const columns = sessionColumns(snapshot, clock, state.absoluteTime).toSpliced(1, 0, mark);
	return {title, ...listPane(state, sessionList(scene), columns, size), ...aboutSession(session)};
}

function cleanupVerdict(scene: Scene, session: Session): Line | undefined {
	const {cleanup: plan, planned} = scene.derived.checkup(scene).value ?? {};
	const row = planned?.get(session.id);
	return plan && row && [actionSpans[row.action], `: ${reasonOf(row, plan)}`];
}

function detailPane(scene: Scene, size: Size): Body {
	const {state, snapshot, clock, derived} = scene;
	const session = selectedSession(scene);
	if (!session) return {title: 'Detail', ...notice('No session is selected.', size)};
	const detail = derived.remember('detail', [session, snapshot, Math.floor(clock.now / 1000)], () =>
		detailOf(snapshot, session, clock.now),
	);
	const blocks = detailBlocks(detail, {
		config: snapshot.config,
		clock,
		width: size.width,
		cleanup: cleanupVerdict(scene, session),
	});
	return {title: 'Detail', ...textPane(state, 'detail', blocks, size), ...aboutSession(session)};
}

const narrowedKey = (scene: Scene) => (scene.state.narrowed ? selectedSession(scene)?.key : undefined);

function streamPane(scene: Scene, size: Size): Body {
	const {state, snapshot} = scene;
	const key = narrowedKey(scene);
	const stream = new EventStream(snapshot, {key});
	const event = selectedEvent(state, 'stream', stream);
	const title = ['Events', key && 'this session', state.following.stream && 'following'].filter(Boolean).join(' · ');
	if (!event)
		return {
			title,
			...notice(
				`${whyNoLog(snapshot) ?? 'Nothing is logged.'} Messages, resets and pins appear here as they are observed.`,
				size,
			),
		};
	return {
		title,
		...eventList(scene, 'stream', stream, event, size, key),
		copy: {what: 'the key', text: event.sessionKey},
		open: () => [
			{type: 'narrow-events', key},
			selectEvent('log', placeOf(event)),
			{type: 'show', view: 'events', pane: 'log', canReturn: true},
		],
	};
}

const pair: Column<Watch> = {
	title: 'WATCHER → TARGET',
	cell({cursor}, width) {
		const watcher = compactKey(cursor.watcher, Math.floor(width * 0.4));
		return [watcher, dim(' → '), compactKey(cursor.target, Math.min(39, width - watcher.length - 3))];
	},
};

function cursorsPane(scene: Scene, size: Size): Body {
	const {state, snapshot, derived} = scene;
	const key = narrowedKey(scene);
	const all = watchesOf(snapshot);
	const {rows, owed} = derived.remember('cursors', [all, key], () => {
		const watches = key === undefined ? all : all.filter(({cursor}) => cursor.watcher === key || cursor.target === key);
		const pending = watches.filter(watch => watch.state !== 'caught-up');
		return {owed: pending.length, rows: [...pending, ...watches.filter(watch => watch.state === 'caught-up')]};
	});
	const title = ['Watchers', key && 'this session', owed > 0 && `${owed} pending`].filter(Boolean).join(' · ');
	const list: List<Watch> = {pane: 'cursors', rows, idOf: watch => watch.id};
	const watch = selectedRow(state, list);
	if (!watch)
		return {
			title,
			...notice(
				whyNoLog(snapshot) ?? (key ? 'It watches nothing, and nothing watches it.' : 'No session watches another.'),
				size,
			),
		};
	const {state: stateColumn, seen, notified, material} = watchColumns;
	return {
		title,
		...listPane(state, list, [pair, {...stateColumn, from: 66}, seen, notified, material], size),
		copy: {what: 'the watcher’s key', text: watch.cursor.watcher},
		open: () => [
			{type: 'fill', fields: {watchersFilter: ''}},
			{type: 'select', pane: 'watches', id: watch.id},
			{type: 'show', view: 'watchers', pane: 'watches', canReturn: true},
		],
	};
}

function layoutFor({state}: Scene, size: Size): Layout {
	const focus = focusOf(state);
	const second = focus === 'sessions' ? 'detail' : focus;
	const listWidth = size.width - Math.min(76, Math.max(47, Math.round(size.width * 0.38)));
	const feeds: Layout = {beside: [['stream', 0.5], ['cursors']]};
	if (isWide(size)) return {stacked: [[{beside: [['sessions', listWidth], ['detail']]}, 0.64], [feeds]]};
	if (size.height < 40) return {stacked: [['sessions', 0.5], [second]]};
	return {stacked: [['sessions', 0.4], ['detail', 0.35], [focus === 'cursors' ? 'cursors' : 'stream']]};
}

export const sessionsView = (scene: Scene): View => ({
	layout: size => layoutFor(scene, size),
	session: () => selectedSession(scene),
	panes: {
		sessions: size => sessionsPane(scene, size),
		detail: size => detailPane(scene, size),
		stream: size => streamPane(scene, size),
		cursors: size => cursorsPane(scene, size),
	},
});
