import type {ReactNode} from 'react';
import {bad} from '../../terminal/line.js';
import type {Answer} from '../answers.js';
import type {PaneId} from '../state.js';
import {Bordered} from './border.js';
import {useScreen} from './context.js';
import {Notice} from './notice.js';

type Props = {
	readonly id: PaneId;
	/** Parts are joined with dots, and empty ones left out. */
	readonly title: string | ReadonlyArray<string | false | undefined>;
	/** What the children draw from. Until it has a value, the pane says why in their place. */
	readonly answer?: Answer<unknown>;
	readonly children: ReactNode;
};

/** A titled box, where the view's layout puts it. It draws nothing if the layout leaves it out. */
export function Pane({id, title, answer, children}: Props): ReactNode {
	const {areas, focus, state} = useScreen();
	const area = areas.get(id);
	if (!area) return undefined;
	const {value, failure, isPending = false} = answer ?? {};
	const isBlank = isPending && value === undefined;
	return (
		<Bordered
			id={id}
			area={area}
			title={[title].flat().filter(Boolean).join(' · ')}
			isFocused={id === focus && !state.dialog}
			isUpdating={isPending && !isBlank}
		>
			{failure ? <Notice text={failure} style={bad} /> : isBlank ? <Notice text="Working…" /> : children}
		</Bordered>
	);
}

/** The start of a list's title: its count, and the filter if there is one. */
export function counted(name: string, filter: string, shown: number | undefined, total: number | undefined): string {
	if (shown === undefined || total === undefined) return name;
	return filter ? `${name} ${shown} of ${total} · /${filter}` : `${name} ${total}`;
}
