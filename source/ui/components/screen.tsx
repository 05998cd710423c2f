import {Box} from 'ink';
import type {ReactNode} from 'react';
import {cut, type Palette} from '../../terminal/line.js';
import type {Drawn} from '../controller.js';
import type {Frame} from '../frame.js';
import {isTooSmall, smallest} from '../layout.js';
import {CommandPalette} from './command-palette.js';
import {ScreenContext} from './context.js';
import {Dialog} from './dialog.js';
import {Footer} from './footer.js';
import {Header} from './header.js';
import {Rows} from './rows.js';

type Props = {readonly frame: Frame; readonly palette: Palette; readonly drawn: Drawn};

const tooSmall = `Too small: clawloupe needs ${smallest.width}x${smallest.height}. q quits.`;

export function Screen({frame, palette, drawn}: Props): ReactNode {
	const {view, props, state, size} = frame;
	return (
		<ScreenContext value={{...frame, palette, drawn}}>
			<Box {...size}>
				{isTooSmall(size) ? (
					<Rows lines={[cut([tooSmall], size.width)]} />
				) : (
					<>
						<Header />
						<view.Component {...props} />
						{frame.commands ? (
							<CommandPalette commands={frame.commands} />
						) : (
							state.dialog && <Dialog dialog={state.dialog} />
						)}
						<Footer />
					</>
				)}
			</Box>
		</ScreenContext>
	);
}
