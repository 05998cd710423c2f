import {bad, type Line} from '../terminal/line.js';
import {Failure} from '../util/failure.js';
import {footerLine, headerLines} from './chrome.js';
import {dialogOver} from './dialogs.js';
import {arrange, smallest, type Rectangle, type Size} from './layout.js';
import {focusOf, type PaneId, type ViewId} from './state.js';
import type {Body, Scene, View} from './view.js';
import {cleanupView} from './views/cleanup.js';
import {eventsView} from './views/events.js';
import {findingsView} from './views/findings.js';
import {routingView} from './views/routing.js';
import {sessionsView} from './views/sessions.js';
import {timelineView} from './views/timeline.js';
import {watchersView} from './views/watchers.js';
import {notice} from './widgets/text.js';

export type Panel = {
	readonly id: PaneId | 'dialog';
	readonly area: Rectangle;
	readonly body: Body;
	readonly isFocused: boolean;
};

/** One whole screen, as data. A dialog is the last panel. */
export type Frame = {
	readonly size: Size;
	readonly header: readonly Line[];
	readonly panels: readonly Panel[];
	readonly footer?: Line;
};

const views: Record<ViewId, (scene: Scene) => View> = {
	sessions: sessionsView,
	events: eventsView,
	watchers: watchersView,
	routing: routingView,
	cleanup: cleanupView,
	findings: findingsView,
	timeline: timelineView,
};

const noAnswer = ({message}: Failure, size: Size): Body => ({title: 'No answer', ...notice(message, size, bad)});

/** A view that cannot be built says why in place of its panes, and the program carries on. */
export function viewOf(scene: Scene): View {
	try {
		return views[scene.state.view](scene);
	} catch (error) {
		if (!(error instanceof Failure)) throw error;
		const pane = focusOf(scene.state);
		return {layout: () => pane, panes: {[pane]: (size: Size) => noAnswer(error, size)}};
	}
}

/** Inside the border and one cell of padding on each side. */
export const innerSize = ({width, height}: Size): Size => ({width: width - 4, height: height - 2});

/** A pane that cannot answer says why, and the others carry on. */
function draw(view: View, id: PaneId, size: Size): Body {
	try {
		return view.panes[id]?.(size) ?? {title: '', lines: []};
	} catch (error) {
		if (error instanceof Failure) return noAnswer(error, size);
		throw error;
	}
}

export function buildFrame(scene: Scene, size: Size): Frame {
	const {state} = scene;
	if (size.width < smallest.width || size.height < smallest.height) {
		return {size, header: [[`Too small: clawloupe needs ${smallest.width}x${smallest.height}. q quits.`]], panels: []};
	}
	const header = headerLines(scene, size.width);
	const middle = {left: 0, top: header.length, width: size.width, height: size.height - header.length - 1};
	const view = viewOf(scene);
	const focus = focusOf(state);
	const panels: Panel[] = arrange(state.zoomed ? focus : view.layout(middle), middle).map(({id, area}) => ({
		id,
		area,
		body: draw(view, id, innerSize(area)),
		isFocused: id === focus && !state.dialog,
	}));
	if (state.dialog) panels.push({id: 'dialog', isFocused: true, ...dialogOver(scene, state.dialog, middle)});
	return {size, header, panels, footer: footerLine(scene, size.width)};
}
