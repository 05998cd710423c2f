import {useCallback, useEffect} from 'react';

/** Has the terminal report clicks and the wheel, and gives the switch for that. While it does, a drag selects no text. */
export function useMouse(isWanted: boolean): (isOn: boolean) => void {
	const report = useCallback(
		(isOn: boolean) => {
			if (isWanted) process.stdout.write(isOn ? '\u001B[?1000h\u001B[?1006h' : '\u001B[?1006l\u001B[?1000l');
		},
		[isWanted],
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
