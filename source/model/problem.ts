/** Something that could not be read. The rest is still shown, and the answer names what it lacks. */
export type Problem = {
	readonly code: 'store-unreadable' | 'row-unreadable' | 'config-unreadable' | 'transcript-unreadable';
	readonly agentId?: string;
	readonly path: string;
	readonly message: string;
};
