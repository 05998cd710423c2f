import type {Binding, BindingGroup} from '../controls.js';
import {isAsking} from '../state.js';
import type {Scene} from '../view.js';
import {everywhere, moving, onSession} from './common.js';
import {inView, isBrowsing} from './handlers.js';
import {confirming, dialogs, typing} from './modal.js';
import {cleanup, demo, events, findings, routing, sessions, timeline, watchers} from './views.js';

/** The one table behind the handlers, the footer, the help and the manual. The first binding that applies wins. */
export const bindingGroups: readonly BindingGroup[] = [
	{title: 'In an action’s preview', when: ({state}) => isAsking(state), bindings: confirming},
	{title: 'In any other dialog', when: ({state}) => state.dialog !== undefined && !isAsking(state), bindings: dialogs},
	{title: 'While typing', when: ({state}) => state.editing !== undefined && !state.dialog, bindings: typing},
	{title: 'Sessions', when: inView('sessions'), bindings: sessions},
	{title: 'Events', when: inView('events'), bindings: events},
	{title: 'Watchers', when: inView('watchers'), bindings: watchers},
	{title: 'Routing', when: inView('routing'), bindings: routing},
	{title: 'Cleanup', when: inView('cleanup'), bindings: cleanup},
	{title: 'Findings', when: inView('findings'), bindings: findings},
	{title: 'Timeline', when: inView('timeline'), bindings: timeline},
	{title: 'In the demo', when: scene => isBrowsing(scene) && scene.setup.demo !== undefined, bindings: demo},
	{title: 'Everywhere', when: isBrowsing, bindings: everywhere},
	{title: 'On the selected session', when: inView('sessions', 'timeline', 'cleanup', 'findings'), bindings: onSession},
	{title: 'Moving', when: ({state}) => !state.editing || state.dialog !== undefined, bindings: moving},
];

export const activeBindings = (scene: Scene): Binding[] =>
	bindingGroups
		.filter(group => group.when(scene))
		.flatMap(group => group.bindings.filter(binding => binding.when?.(scene) ?? true));

const symbols: Record<string, string> = {up: '↑', down: '↓', left: '←', right: '→'};

export const keyLabel = (key: string): string => symbols[key] ?? key;
