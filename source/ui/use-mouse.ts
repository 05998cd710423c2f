import {useCallback, useEffect} from 'react';
import {pointingsIn, type Pointing} from './keys/mouse.js';

/** Has the terminal report clicks and the wheel, and gives the switch for that. While it does, a drag selects no text. */
export function useMouse(onPointing: ((pointing: Pointing) => void) | undefined): (isOn: boolean) => void {
	// Ink drops these reports, so they are picked out of what it reads.
	const hear = useCallback(
		(chunk: Buffer | string) => pointingsIn(String(chunk)).forEach(pointing => onPointing?.(pointing)),
		[onPointing],
	);
	const report = useCallback(
		(isOn: boolean) => {
			if (!onPointing) return;
			process.stdout.write(isOn ? '\u001B[?1000h\u001B[?1006h' : '\u001B[?1006l\u001B[?1000l');
			process.stdin.off('data', hear);
			if (isOn) process.stdin.on('data', hear);
		},
		[onPointing, hear],
	);
	useEffect(() => {
		const stop = () => report(false);
		report(true);
		process.once('exit', stop);
		return () => {
			process.off('exit', stop);
			stop();
		};
	}, [report]);
	return report;
}
