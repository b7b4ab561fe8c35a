// What the daemon and the relay send to the dashboard, and what its panels share.

type ApiClient = import("./common/client.js").Client;
type ApiError = Error & { code?: string; next?: string };
type ApiOptions = RequestInit & { query?: Record<string, string> | string[][]; headers?: Record<string, string> };
type Machine = { api: ApiClient; remote: boolean; refresh(): void };
type Tone = "good" | "bad" | "warn" | "idle" | "plain";

type Content = Node | string | false | null | undefined;
type ElementForSelector<S> = S extends `${infer Tag}.${string}`
  ? ElementForSelector<Tag>
  : HTMLElementTagNameMap[S & keyof HTMLElementTagNameMap];
type KeyedRow<Item> = { element: Element; update?(item: Item): void; dispose?(): void };
type Thumbnail = { canvas: HTMLCanvasElement; outdated: boolean; allowed?: boolean; inView?: boolean; page?: string };

interface MachineState {
  instanceId: string;
  connectionState: "disconnected" | "discovering" | "connecting" | "connected";
  browser: string | null;
  headless: boolean;
  maintenance: boolean;
  paused: boolean;
  pausedBy: string[];
  tabs: AgentTab[];
  handoffs: Handoff[];
}

interface AgentTab {
  targetId: string;
  title: string;
  url: string;
  agent: string | null;
  managed: boolean;
  working: boolean;
  withPerson: boolean;
  obstacle: string | null;
}

interface Handoff {
  handoffId: string;
  targetId: string;
  url: string;
  reason: string | null;
  agent: string | null;
  challenge: { vendor: string } | null;
  secondsLeft: number;
  ended?: boolean; // set by the dashboard, on one that it keeps for its unsent text
}

type FeedEvent = { time: number; seq: number };
type MachineEvent = FeedEvent & { target?: string | null } & (OperationEvent | StatusEvent);
type OperationEvent = { type: "operation"; op: string; outcome: string; ms: number } & EventCaller;
type EventCaller = { agent: string | null; remote: boolean; person: boolean };
type StatusEvent =
  | { type: "connection"; state: string }
  | { type: "pause"; paused: boolean }
  | { type: "handoff"; handoffId: string; status: string };
type RelayEvent = FeedEvent & { type: string; instanceId?: string; online?: boolean };

type PairedKey = { fingerprint: string; instanceId: string; label: string; online: boolean; transport?: string };
type PendingKey = { fingerprint: string; name: string; address: string };
type RelayListings = [{ keys: PairedKey[] }, { pending: PendingKey[] }, { instances: RelayInstance[] }];
type RelayInstance = { instanceId: string; transport: string };

type OpenApiSchema = { type?: string; enum?: string[]; default?: unknown; properties?: object };
type OpenApiParameter = { name: string; required: boolean; description: string; schema: OpenApiSchema };
interface OpenApiBody {
  content: Record<string, { schema: OpenApiSchema }>;
  required: boolean;
  description?: string;
  "x-name"?: string;
}
interface OpenApiOperation {
  operationId: string;
  tags: string[];
  description: string;
  parameters: OpenApiParameter[];
  requestBody?: OpenApiBody;
  "x-remote"?: boolean;
}
