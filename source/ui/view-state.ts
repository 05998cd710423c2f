import type {State, ViewId} from './state.js';
import type {UiEvent} from './ui-event.js';

export type ViewState<Values> = {
	readonly of: (state: State) => Values;
	/** The event that changes some values. */
	readonly set: (values: Partial<Values>) => UiEvent;
	/** The same change, for a view's own reducer. */
	readonly changed: (state: State, values: Partial<Values>) => State;
};

export const withViewValues = (state: State, view: ViewId, values: object): State => ({
	...state,
	views: {...state.views, [view]: {...state.views[view], ...values}},
});

/** A typed part of the state that belongs to one view. */
export const viewState = <Values extends object>(view: ViewId, initial: Values): ViewState<Values> => ({
	of: state => ({...initial, ...state.views[view]}),
	set: values => ({type: 'set', view, values}),
	changed: (state, values) => withViewValues(state, view, values),
});
