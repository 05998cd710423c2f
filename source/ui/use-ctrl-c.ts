import {useEffect} from 'react';

/**
 * Hears Ctrl+C before Ink does, because Ink holds back all input while it waits for a paste to end.
 * One that is part of a paste is followed by the rest of it, and does not count.
 */
export function useCtrlC(onPress: () => void): void {
	useEffect(() => {
		const hear = (chunk: Buffer | string) => String(chunk).endsWith('\u0003') && onPress();
		process.stdin.on('data', hear);
		return () => void process.stdin.off('data', hear);
	}, [onPress]);
}
