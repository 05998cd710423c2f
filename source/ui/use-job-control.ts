import {useApp} from 'ink';
import {useEffect} from 'react';

/** Hands the terminal back to the shell when the program is stopped, and takes it again when it continues. */
export function useJobControl(reportMouse: (isOn: boolean) => void): void {
	const {suspendTerminal} = useApp();
	useEffect(() => {
		let isHandedOver = false;
		const handOver = (meanwhile: () => void) => {
			if (isHandedOver) return;
			isHandedOver = true;
			reportMouse(false);
			void suspendTerminal(meanwhile).finally(() => {
				isHandedOver = false;
				reportMouse(true);
			});
		};
		const stop = () =>
			handOver(() => {
				// With no listener the signal has its default effect, and this call returns only after `fg`.
				process.off('SIGTSTP', stop);
				process.kill(process.pid, 'SIGTSTP');
				process.on('SIGTSTP', stop);
			});
		// SIGSTOP cannot be caught. The shell has reset the terminal since, so its modes are set again.
		const resume = () => handOver(() => undefined);
		process.on('SIGTSTP', stop).on('SIGCONT', resume);
		return () => void process.off('SIGTSTP', stop).off('SIGCONT', resume);
	}, [suspendTerminal, reportMouse]);
}
