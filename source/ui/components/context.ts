import {createContext, use, type Context} from 'react';
import type {Palette} from '../../terminal/line.js';
import type {Drawn} from '../controller.js';
import type {Frame} from '../frame.js';
import type {Size} from '../layout.js';
import type {PaneId} from '../state.js';

export type ScreenFacts = Frame & {readonly palette: Palette; readonly drawn: Drawn};

/** The size is that inside the border and its padding. */
export type PaneFacts = Size & {readonly id: PaneId; readonly isFocused: boolean; readonly isUpdating: boolean};

export const ScreenContext = createContext<ScreenFacts | undefined>(undefined);
export const PaneContext = createContext<PaneFacts | undefined>(undefined);

function useProvided<T>(context: Context<T | undefined>, provider: string): T {
	const value = use(context);
	if (!value) throw new Error(`This component belongs inside a ${provider}.`);
	return value;
}

export const useScreen = (): ScreenFacts => useProvided(ScreenContext, 'Screen');

export const usePane = (): PaneFacts => useProvided(PaneContext, 'Pane');
