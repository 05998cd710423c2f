export async function runUi(_: unknown): Promise<void> {}
