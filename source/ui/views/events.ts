import {findSession} from '../../analysis/lookup.js';
import {stepAt} from '../../analysis/stepper.js';
import {EventStream, filterWords, placeOf, type StreamEvent} from '../../analysis/stream.js';
import {parseMoment} from '../../util/moment.js';
import {toJson} from '../../util/quoting.js';
import {observedBlocks, stepBlocks, whyNoLog} from '../../wording/events.js';
import {listAndDetail} from '../layout.js';
import type {Action} from '../reducer.js';
import {filterOf} from '../state.js';
import type {Scene, View} from '../view.js';
import {eventList, selectedEvent, selectEvent} from '../widgets/event-list.js';
import {notice, textPane} from '../widgets/text.js';

/** A number this long that is past the end of the log is a date or an epoch time. */
const shortestTime = 8;

const streamOf = ({state, snapshot}: Scene) =>
	new EventStream(snapshot, {key: state.eventsKey, words: filterWords(filterOf(state, 'events'))});

const goTo = (event: StreamEvent | undefined, otherwise: string): Action =>
	event ? selectEvent('log', placeOf(event)) : {type: 'toast', toast: {text: otherwise}};

/** Moves to the nearest event of some kinds, forwards or back. */
export function seekKinds(scene: Scene, kinds: readonly string[], by: 1 | -1, what: string): Action {
	const stream = streamOf(scene);
	const current = selectedEvent(scene.state, 'log', stream);
	const place = current ? placeOf(current) : 0;
	const wanted = stream.narrowed({kinds});
	return goTo(
		(by > 0 ? wanted.after(place, 1) : wanted.before(place, 1))[0],
		`No ${by > 0 ? 'later' : 'earlier'} ${what}.`,
	);
}

/** Moves to a sequence, or to the first event at or after a time. */
export function seekText(scene: Scene, text: string): Action {
	const stream = streamOf(scene);
	const [, hash, digits = ''] = /^(#?)(\d+)$/.exec(text.trim()) ?? [];
	const isTime = !hash && digits.length >= shortestTime && Number(digits) > scene.snapshot.shared.latestSequence;
	if (digits && !isTime) return goTo(stream.nearest(Number(digits)), 'There are no events.');
	const since = parseMoment(text)(scene.clock.now, scene.clock.zone);
	return goTo(stream.narrowed({since}).after(0, 1)[0], 'No event at or after that time.');
}

export function eventsView(scene: Scene): View {
	const {state, snapshot, clock} = scene;
	const stream = streamOf(scene);
	const query = filterOf(state, 'events');
	const selected = () =>
		scene.derived.remember('event', [snapshot, query, state.eventsKey, state.following.log, state.places.log?.id], () =>
			selectedEvent(state, 'log', stream),
		);
	const about = (event: StreamEvent) => ({
		copy: {what: 'the event', text: toJson(event)},
		open: (): Action[] => [{type: 'open-timeline', agentId: event.agentId, key: event.sessionKey}],
	});
	const emptiness =
		query || state.eventsKey
			? 'No event matches. Esc clears the filter.'
			: `${whyNoLog(snapshot) ?? 'The signal log is empty.'} Messages, resets and pins appear here as they are observed.`;
	return {
		layout: size => listAndDetail(size, 'log', 'step'),
		session() {
			const event = selected();
			return event && findSession(snapshot, event.sessionKey, event.agentId);
		},
		panes: {
			log(size) {
				const title = ['Events', state.following.log && 'following', query && `/${query}`, state.eventsKey]
					.filter(Boolean)
					.join(' · ');
				const event = selected();
				return {
					title,
					...(event
						? {...eventList(scene, 'log', stream, event, size, state.eventsKey), ...about(event)}
						: notice(emptiness, size)),
				};
			},
			step(size) {
				const event = selected();
				const {log} = snapshot.shared;
				if (!event) return {title: 'Step', ...notice('No event is selected.', size)};
				const blocks =
					event.source === 'observed'
						? observedBlocks(event, clock)
						: log
							? stepBlocks(stepAt(snapshot, log, event), clock)
							: [];
				return {title: 'Step', ...textPane(state, 'step', blocks, size), ...about(event)};
			},
		},
	};
}
