// The parts of CodeMirror 5 and KaTeX that the pages use. Both are loaded as globals.

interface CodeEditor {
  getValue(): string;
  setValue(text: string): void;
  lineCount(): number;
  focus(): void;
  setCursor(line: number, column: number): void;
  scrollIntoView(position: null, margin: number): void;
  somethingSelected(): boolean;
  execCommand(name: string): void;
  setOption(name: string, value: unknown): void;
  getInputField(): HTMLElement;
  on(event: string, listener: () => void): void;
  addLineClass(line: number, where: string, name: string): object;
  removeLineClass(line: object, where: string): void;
  addLineWidget(line: number, node: HTMLElement): { clear(): void };
}

declare const CodeMirror: {
  (place: (element: HTMLElement) => void, options: object): CodeEditor;
  resolveMode(name: string): Record<string, unknown> & { keywords: object; types: unknown };
};

declare const katex: { render(tex: string, into: Element, options: object): void };
