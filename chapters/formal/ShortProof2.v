(* LinIMED-2: the cap limits the estimated gap, and the ceiling the shortfall. *)

Require Import Ceiling.

Section LinIMED2.
Context `{Assumptions}.

Section OneScale.
Variables alpha K : R.
Hypotheses (scale : 0 < alpha) (cover : covers alpha K).

Definition Z t := 1 + alpha ^ 2 * T * Rmin 1 (width t (pulled t) ^ 2).
Definition M := 1 + alpha ^ 2 * (beta_T + 1) * G_T.

Lemma Z_large t : 1 <= Z t.
Proof.
  assert (0 <= Rmin 1 (width t (pulled t) ^ 2)) by (apply Rmin_glb; positive).
  unfold Z. enough (0 <= alpha ^ 2 * T * Rmin 1 (width t (pulled t) ^ 2)); positive.
Qed.

(** One round *)

Lemma U2_floor g v p : 0 <= v <= p -> at_most (Finite (- ln p)) (plain_index g v).
Proof.
  intro. unfold plain_index. destruct Req_EM_T; cbn [at_most]; [auto |].
  assert (0 <= g ^ 2 / v) by positive. pose proof (log_le v p). lra.
Qed.

Lemma U2_gap g v z : 1 <= z -> 0 <= v <= z / T ->
  at_most (plain_index g v) (Finite (ln T)) -> g ^ 2 <= ln z * (z / T).
Proof.
  intros large [? below] [? capped]%plain_bounded; [| auto].
  pose proof T_real. pose proof (log_nonnegative z large).
  pose proof (log_le v (z / T) ltac:(lra) below) as logs. rewrite log_div in logs by lra.
  assert (g ^ 2 / v <= ln z) by lra.
  replace (g ^ 2) with (g ^ 2 / v * v) by (field; lra). nra.
Qed.

Lemma U2_round t : LinIMED2 alpha t -> t upto T -> B t ->
  gap t <= (1 + K + alpha * sqrt (ln (Z t))) * (sqrt (Z t / T) / alpha).
Proof.
  intros rule inside on_B.
  pose proof T_real. pose proof (Z_large t). pose proof (covers_large _ _ cover).
  set (s := width t (pulled t)). set (q := sqrt (Z t / T) / alpha).
  assert (0 < q) by (unfold q; positive). assert (0 < 1 / T) by positive.
  assert (0 < alpha ^ 2) by positive. assert (0 <= alpha * sqrt (ln (Z t))) by positive.
  assert (q_squared : (alpha * q) ^ 2 = Z t / T).
  { rewrite <- (pow2_sqrt (Z t / T)) by positive. unfold q. field. lra. }
  assert (split_Z : Z t / T = 1 / T + alpha ^ 2 * Rmin 1 (s ^ 2)) by (unfold Z, s; field; lra).
  destruct (Rle_lt_dec 1 (s ^ 2)).
  { rewrite Rmin_left in split_Z by lra. pose proof (gap_range t inside).
    assert (1 <= q) by (apply between_roots; nra). nra. }

  rewrite Rmin_right in split_Z by lra. assert (s <= q) by (apply between_roots; nra).
  assert (range : 0 <= w alpha t (pulled t) <= Z t / T)
    by (rewrite w_width by auto; fold s; split; positive).
  destruct (M_lowest _ _ _ _ rule) as (leader & I & leads & lowest & capped & own).
  assert (U2_shortfall : mean t (best t) - estimate t leader <= K * q).
  { apply (shortfall alpha K t leader I); auto.
    replace (-2 * ln (alpha * q)) with (- ln (Z t / T))
      by (rewrite <- q_squared, log_square; positive).
    destruct own as [-> | [_ ->]]; [now apply U2_floor |].
    cbn [at_most]. rewrite log_div by lra. pose proof (log_nonnegative (Z t)). lra. }
  assert (estimate t leader - estimate t (pulled t) <= sqrt (ln (Z t)) * (alpha * q)).
  { destruct own as [-> | [-> _]]; [| nra]. apply between_roots; [positive |].
    rewrite Rpow_mult_distr, q_squared, pow2_sqrt by now apply log_nonnegative.
    eapply U2_gap; eauto. }
  pose proof (U_pieces t leader inside on_B). unfold s in *. lra.
Qed.

(** All rounds *)

Lemma U2_widths : sum T Z <= T * M.
Proof.
  pose proof (widths_total 1 Rle_0_1). assert (0 <= alpha ^ 2 * T) by positive.
  rewrite (sum_linear T (alpha ^ 2 * T) (fun _ => 1)
             (fun t => Rmin 1 (1 * width t (pulled t) ^ 2))).
  - rewrite sum_constant. unfold M. nra.
  - intros. now rewrite Rmult_1_l.
Qed.

Lemma M_large : 1 <= M.
Proof.
  assert (T * 1 <= sum T Z) by (rewrite <- sum_constant; auto using sum_le, Z_large).
  pose proof T_real. pose proof U2_widths. nra.
Qed.

Lemma U2_logs : sum T (fun t => ln (Z t)) <= T * ln M.
Proof.
  pose proof M_large. assert (sum T Z / M <= T) by (apply div_le, U2_widths; lra).
  apply Rle_trans with (sum T (fun t => ln M + Z t / M - 1)).
  - apply sum_le. intros t _. pose proof (Z_large t). apply log_tangent; lra.
  - rewrite (sum_linear T (/ M) (fun _ => ln M - 1) Z), sum_constant; intros; lra.
Qed.

(* Each use of Cauchy-Schwarz: c is the root of the mean square of f. *)
Lemma against_roots f c : 0 <= c -> sum T (fun t => f t * f t) <= T * c ^ 2 ->
  sum T (fun t => f t * sqrt (Z t / T)) <= c * sqrt (T * M).
Proof.
  intros. pose proof T_real. pose proof M_large. apply between_roots; [positive |].
  replace ((c * sqrt (T * M)) ^ 2) with (T * c ^ 2 * M)
    by (rewrite Rpow_mult_distr, pow2_sqrt; positive).
  apply U_cauchy; [auto |]. rewrite (sum_eq T _ (fun t => / T * Z t)).
  - rewrite sum_scale, Rmult_comm. apply div_le; [lra |]. pose proof U2_widths. lra.
  - intros t _. pose proof (Z_large t). rewrite sqrt_sqrt; positive.
Qed.

Lemma U2_sum : follows (LinIMED2 alpha) ->
  regret_on_B <= (1 + K + alpha * sqrt (ln M)) * sqrt (T * M) / alpha.
Proof.
  intro rule. pose proof (covers_large _ _ cover).
  set (root := fun t => sqrt (Z t / T)).
  assert (first : sum T (fun t => (1 + K) / alpha * root t) <= (1 + K) / alpha * sqrt (T * M)).
  { apply against_roots; [positive | rewrite sum_constant; lra]. }
  assert (second : sum T (fun t => sqrt (ln (Z t)) * root t) <= sqrt (ln M) * sqrt (T * M)).
  { apply against_roots; [positive |]. rewrite pow2_sqrt by apply log_nonnegative, M_large.
    erewrite sum_eq; [apply U2_logs |]. intros. apply sqrt_sqrt, log_nonnegative, Z_large. }
  apply Rle_trans with (sum T (fun t => (1 + K + alpha * sqrt (ln (Z t))) * (root t / alpha))).
  - apply sum_le. intros t ?. destruct Rle_dec; [apply U2_round; auto | unfold root; positive].
  - rewrite (sum_linear T 1 (fun t => (1 + K) / alpha * root t)
               (fun t => sqrt (ln (Z t)) * root t)) by (intros; field; lra).
    rewrite Rmult_1_l. apply (Rle_trans _ _ _ (Rplus_le_compat _ _ _ _ first second)).
    right. field. lra.
Qed.

End OneScale.

Theorem A2_theorem : A2_claim.
Proof.
  intros alpha K total scale cover rule.
  eapply Rle_trans; [now apply (U2_sum alpha K) |]. change (M alpha) with total.
  apply Rmult_le_compat_r, Rmult_le_compat_r; [positive.. | lra].
Qed.

Theorem U2_theorem : U2_claim.
Proof.
  cbv beta delta [U2_claim]. intros total rule.
  pose proof (U2_sum 1 1 Rlt_0_1 covers_one rule) as general.
  replace (M 1) with total in general by (unfold M, total; ring).
  pose proof (sqrt_pos (T * total)). lra.
Qed.

End LinIMED2.
