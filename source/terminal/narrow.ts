const narrowText = /^[ -~·–’…←-↓─-▟▲▸●○✓✗]*$/;

/** Whether text is only ASCII and the symbols that clawloupe draws with, all of which are one cell wide. */
export const isNarrow = (text: string): boolean => narrowText.test(text);
